site_name: scbounds
use_directory_urls: false
theme:
  name: material
  font: false
  features: [navigation.sections, toc.integrate, content.code.copy]
validation:
  omitted_files: warn
  anchors: warn
  unrecognized_links: warn
extra_css: [manual.css]
extra_javascript: [search.js]
hooks: [tools/site_hooks.py]
plugins:
  - search:
      # \u2011 is the dash that search.js puts before a flag.
      separator: '[\s\-\u2011,:;!=()\[\]"/]+|\.(?!\d)'
      # By default the index drops common words, and with them flags such as --by and --against.
      pipeline: []
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            docstring_options: { warn_unknown_params: false }
            docstring_section_style: list
            show_root_heading: true
            show_root_full_path: true
            show_source: false
            show_bases: false
            inherited_members: true
            merge_init_into_class: true
            # Besides private names, the methods that only the author of a learner needs.
            filters:
              - "!^_"
              - "!^(adopt|ask|ballots|check_classes|count_pilot_rows|default_bound|fit_model)$"
              - "!^(gibbs_draws|given_seed|has_.*|is_binary|kind|learn|make_.*|method_options|propose)$"
              - "!^(.*_notes|(deciding|fired)_rules|reads_columns|reconstruct_at|rule_.*|scheme_type|needs_positive_class)$"
markdown_extensions:
  - pymdownx.superfences
  - pymdownx.arithmatex: { generic: true, inline_syntax: [dollar] }
nav:
  - Overview: index.md
  - Start: [tutorial.md, concepts.md, glossary.md, own_bound.md]
  - Use: [cli.md, files.md, hazards.md, library.md, model_file.md]
  - Look up: [commands.md, api.md]
  - Reproduce: [workflow.md, results.md, performance.md]
  - Check: [audit.md, proofs.md]
  - Develop: [architecture.md, adding_a_learner.md, adding_a_metric.md]
