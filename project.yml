title: "Word sense disambiguation with kernel word experts"
description: >
  Trains and evaluates the default English model (`all`), reproduces the two papers (`papers`),
  and builds the contextual model (`contextual`) and those of other languages (`languages`, then
  `multilingual`). Run each with `spacy project run NAME`.

vars:
  # A folder to use in place of the network, laid out as the paths in assets/sources.tsv.
  mirror: ""
  teacher: "contextual/spacy_kernel_wsd_contextual/model"
  pretrained: "intfloat/e5-small-v2"
  encoder: "training/encoder"
  pretrained_xx: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
  encoder_xx: "training/encoder_xx"

directories: ["assets", "corpus", "training", "metrics"]

workflows:
  all: [fetch, convert, distil, train, evaluate]
  languages: [fetch-languages, build-languages]
  papers: [fetch-papers, convert, report-papers]
  contextual:
    - fetch
    - convert
    - train-encoder
    - train-encoder-modern
    - export-encoder
    - train-contextual
    - evaluate-contextual
  multilingual: [fetch-multilingual, train-multilingual, export-multilingual, build-multilingual]

commands:
  # spaCy's own `assets` step exits with 0 on a failed download, so a script does the fetching.
  # It lists no outputs, so that it verifies the files on every run.
  - name: fetch
    help: "Fetch and verify WordNet, SemCor and the test sets; install en_core_web_sm"
    script:
      - 'python scripts/fetch.py default --mirror "${vars.mirror}"'

  - name: convert
    help: "Build the dictionary, tag the training texts, and hold some documents out"
    script:
      - "python -m scripts.convert assets data/modern corpus"
    deps:
      - assets/nltk_data/corpora/wordnet.zip
      - assets/nltk_data/corpora/semcor.zip
      - data/modern
      - scripts/convert.py
      - scripts/dictionary.py
      - spacy_kernel_wsd/corpora/semcor.py
      - spacy_kernel_wsd/corpora/docs.py
    outputs:
      [corpus/dictionary, corpus/train, corpus/examples, corpus/variants.spacy, corpus/heldout.spacy]

  - name: distil
    help: "Have the shipped contextual model label the training texts' other words"
    script:
      - >-
        python -m scripts.distil ${vars.teacher} corpus/distilled.spacy corpus/train/semcor.spacy
        corpus/train/written.spacy corpus/examples/masc.spacy corpus/examples/wordnet.spacy
    deps: [scripts/distil.py, corpus/train, corpus/examples]
    outputs: [corpus/distilled.spacy]

  - name: train
    help: "Train the default model"
    script:
      - "python -m spacy train configs/en.cfg --output training/en"
    deps:
      - configs/en.cfg
      - corpus/dictionary
      - corpus/train
      - corpus/examples
      - corpus/distilled.spacy
      - corpus/variants.spacy
    outputs: [training/en/model-last]

  - name: evaluate
    help: "Score the trained model, and write metrics/en.*"
    script:
      - "python -m scripts.evaluate training/en/model-last assets metrics/en"

  - name: ship
    help: "Replace the model inside the package with the trained one"
    script:
      - "python scripts/ship.py training/en/model-last spacy_kernel_wsd/shipped/en --megabytes 50"
    deps: [training/en/model-last]
    no_skip: true

  # The contextual model's steps need the `encoders` extra.
  # The encoder's two stages go on from their checkpoints when they are run again.
  - name: train-encoder
    help: "Train the encoder of contexts and definitions on the public data"
    script:
      - >-
        python -m scripts.encoder.train ${vars.pretrained} assets ${vars.encoder}/public
        --layers 9 --steps 7000 --rate 1.5e-4 --refreshes 0.04 0.14 0.32 0.55 0.8
    outputs: ["${vars.encoder}/public/model.pt"]

  - name: train-encoder-modern
    help: "Train it further, with the added senses and written sentences too"
    script:
      - >-
        python -m scripts.encoder.train ${vars.pretrained} assets ${vars.encoder}/modern
        --layers 9 --steps 4000 --rate 1e-4 --refreshes 0 0.12 0.4 0.72 --seed 1 --handicap 2
        --start ${vars.encoder}/public/model.pt --modern data/modern
    deps: ["${vars.encoder}/public/model.pt", data/modern]
    outputs: ["${vars.encoder}/modern/model.pt"]

  - name: export-encoder
    help: "Quantise it, and store the vector of every meaning"
    script:
      - >-
        python -m scripts.encoder.export ${vars.encoder}/modern/model.pt assets
        ${vars.encoder}/exported --modern data/modern --notice contextual/NOTICE
    deps: ["${vars.encoder}/modern/model.pt", data/modern, contextual/NOTICE]
    outputs: ["${vars.encoder}/exported"]

  - name: train-contextual
    help: "Train the contextual model, on top of the shipped default model"
    script:
      - >-
        python -m spacy train configs/en_contextual.cfg --output training/en_contextual
        --paths.encoder ${vars.encoder}/exported --paths.senses ${vars.encoder}/exported/senses.npz
    deps: [configs/en_contextual.cfg, "${vars.encoder}/exported", spacy_kernel_wsd/shipped/en]
    outputs: [training/en_contextual/model-last]

  - name: evaluate-contextual
    help: "Score the contextual model, and write metrics/en_contextual.*"
    script:
      - "python -m scripts.evaluate training/en_contextual/model-last assets metrics/en_contextual"

  - name: ship-contextual
    help: "Replace the model inside contextual/ with the trained one"
    script:
      - >-
        python scripts/ship.py training/en_contextual/model-last
        contextual/spacy_kernel_wsd_contextual/model --megabytes 50 --borrow en --compress
    deps: [training/en_contextual/model-last]
    no_skip: true

  - name: group-senses
    help: "Replace the package's coarse groups, using the installed contextual model's vectors"
    script:
      - >-
        python -m scripts.groups en_contextual assets data/homonyms.txt
        spacy_kernel_wsd/shipped/groups/wordnet.txt.gz
    deps: [assets/masc/masc-noad.zip, data/homonyms.txt]
    no_skip: true

  - name: distil-words
    help: "Replace the package's word vectors, for definitions. It needs the `encoders` extra"
    script:
      - >-
        python -m scripts.word_vectors spacy_kernel_wsd/shipped/words
        --notice data/word-vectors-notice.txt
    no_skip: true

  - name: fetch-languages
    help: "Fetch and verify the other languages' word lists and test sets"
    script:
      - 'python scripts/fetch.py languages --mirror "${vars.mirror}"'

  - name: build-languages
    help: "Replace the models inside languages/"
    script:
      - >-
        python -m scripts.languages.build assets languages/spacy_kernel_wsd_languages/models
        --megabytes 30
    deps: [configs/languages.json]
    no_skip: true

  - name: evaluate-languages
    help: "Score them, once installed with `pip install -e languages`, into metrics/languages.md"
    script:
      - "python -m scripts.languages.evaluate assets metrics/languages.md"

  - name: choose-languages
    help: "Choose the settings in configs/languages.json again"
    script:
      - "python -m scripts.languages.choose assets"

  # These need the `encoders` extra too.
  - name: fetch-multilingual
    help: "Do what fetch and fetch-languages do"
    script:
      - 'python scripts/fetch.py multilingual --mirror "${vars.mirror}"'

  - name: train-multilingual
    help: "Train the multilingual encoder, going on from any checkpoint"
    script:
      - >-
        python -m scripts.encoder.train ${vars.pretrained_xx} assets ${vars.encoder_xx}
        --layers 12 --frozen 4 --steps 4500 --rate 1.2e-4 --refreshes 0.07 0.28 0.62 --handicap 2
        --modern data/modern --languages --entries data/entries/languages
    deps: [data/modern, data/entries/languages]
    outputs: ["${vars.encoder_xx}/model.pt"]

  - name: export-multilingual
    help: "Quantise it, and store the vector of every meaning"
    script:
      - >-
        python -m scripts.encoder.export ${vars.encoder_xx}/model.pt assets
        ${vars.encoder_xx}/exported --modern data/modern --entries data/entries/languages --coded 3
        --notice multilingual/NOTICE
    deps: ["${vars.encoder_xx}/model.pt", multilingual/NOTICE]
    outputs: ["${vars.encoder_xx}/exported"]

  - name: build-multilingual
    help: "Replace the models inside multilingual/. It needs `pip install -e languages`"
    script:
      - >-
        python -m scripts.languages.contextual ${vars.encoder_xx}/exported assets
        multilingual/spacy_kernel_wsd_multilingual/models --megabytes 75
    deps: ["${vars.encoder_xx}/exported", configs/languages.json]
    no_skip: true

  - name: choose-multilingual
    help: "As choose-languages, with the contextual models' settings too"
    script:
      - "python -m scripts.languages.choose assets --encoder ${vars.encoder_xx}/exported"

  - name: fetch-papers
    help: "As fetch, with the Senseval data too"
    script:
      - 'python scripts/fetch.py papers --mirror "${vars.mirror}"'

  # It keeps the tagged texts in corpus/papers, and otherwise starts afresh on every run.
  - name: report-papers
    help: "Run the systems in configs/papers, and write metrics/papers/report.md"
    script:
      - "python -m experiments.papers metrics/papers"
    deps: [corpus/train/semcor.spacy]
    no_skip: true
