# `cgin book` runs the chapters with papermill, then gives Jupyter Book these settings.
# Paths are relative to book/.
title: Completing networks
author: the cgin contributors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [_notebooks]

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
    autodoc_typehints: none  # the docstrings give the types
    napoleon_google_docstring: false
    napoleon_use_ivar: true
    napoleon_use_rtype: false
    html_copy_source: false
    html_show_copyright: false
    html_theme_options:
      navbar_persistent: []
      use_download_button: false  # each chapter links to its own notebook
      use_fullscreen_button: false
