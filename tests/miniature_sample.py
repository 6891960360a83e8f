"""A miniature lexical sample, made of random texts in which each sense has its own words."""

import random

SENSES = {
    "bank.n": {
        "bank%1:14:00::": "money loan cash credit account",
        "bank%1:17:01::": "river water mud shore stream",
        "bank%1:14:01::": "switch lamp dial row array",
    },
    "add.v": {"101": "salt sugar flour soup pot", "102": "sum number total column figure"},
    "hot.a": {"warm": "sun fire summer oven heat", "spicy": "pepper curry sauce chili dish"},
}
FILLERS = "the a of by , we saw near and with old took".split()


def sample_xml(seed, each):
    choose, lines = random.Random(seed), []
    for item, senses in SENSES.items():
        lines.append(f'<lexelt item="{item}">')
        anything = FILLERS + " ".join(senses.values()).split()
        for sense, cues in senses.items():
            for _ in range(each):
                words = choose.choices(cues.split() * 5 + anything, k=choose.randint(6, 16))
                words.insert(choose.randint(0, len(words)), f"<head>{item[:-2]}</head>")
                id = f"{item}.{len(lines)}"
                lines.append(
                    f'<instance id="{id}"><answer instance="{id}" senseid="{sense}"/>'
                    f"<context>{' '.join(words)} .</context></instance>"
                )
        lines.append("</lexelt>")
    return "\n".join(lines)
