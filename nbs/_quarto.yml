# The processors of tools/manual/ write sidebar.yml.
project:
  type: website
  output-dir: docs
  render: ["**/*.ipynb", "!tests/"]

filters: [readme.lua]
wrap: preserve

format:
  html:
    theme: default
    css: styles.css
    toc: true
    from: markdown-citations
    highlight-style: github
    html-math-method: mathml # MathJax and KaTeX would be loaded from another site
    html-table-processing: none
    code-copy: hover
    grid:
      sidebar-width: 270px
      body-width: 900px
      margin-width: 220px
    header-includes: <link rel="icon" href="data:,">
    include-after-body: site.html

website:
  title: cellmask
  page-navigation: true
  search:
    location: navbar
    type: overlay
  navbar:
    background: light
    pinned: true
  sidebar:
    style: floating
    collapse-level: 2

metadata-files: [sidebar.yml]
