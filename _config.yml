# `cgin book` runs the chapters with papermill, then gives Jupyter Book these settings.
# Paths are relative to book/.
title: Completing networks
author: the cgin contributors
copyright: "2026"
only_build_toc_files: true

execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

latex:
  use_jupyterbook_latex: false

sphinx:
  recursive_update: true
  config:
    # Jupyter Book's own list, less Thebe, whose script fails on every page, and then our additions.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
      - sphinx_togglebutton
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx-mathjax-offline
    language: en_GB
    project: cgin
    numfig: false  # "Figure 3" always means the paper's
    myst_heading_anchors: 3
    default_role: code
    autodoc_member_order: bysource
    autodoc_typehints: description  # so that every function shows what it returns
    autodoc_typehints_description_target: documented_params
    toc_object_entries_show_parents: all  # each method's class is named Settings
    copybutton_prompt_text: '>>> |\.\.\. '
    copybutton_prompt_is_regexp: true
    napoleon_google_docstring: false
    napoleon_use_ivar: true
    html_copy_source: false
    html_show_copyright: false
    html_theme_options:
      navbar_persistent: []
      use_download_button: false  # each chapter links to its own notebook
      use_fullscreen_button: false
