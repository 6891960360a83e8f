from html.parser import HTMLParser


class Page(HTMLParser):
    """The tags of a page, the text of its paragraphs, and the text of its cards."""

    def __init__(self, markup):
        super().__init__()
        self.tags, self.open, self.text, self.cards = set(), [], "", ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.open.append(tag)

    def handle_endtag(self, tag):
        self.open.pop()

    def handle_data(self, data):
        if "span" in self.open:
            self.cards += data
        elif "p" in self.open:
            self.text += data
