# The dependencies of pyproject.toml, from conda-forge. postBuild installs the course itself.
name: regression-course
channels:
  - conda-forge
dependencies:
  - python=3.12
  - anywidget>=0.9,<0.12
  - charset-normalizer>=2.1.1
  - comm>=0.1.3
  - ipython>=8.12
  - ipywidgets>=8.1
  - jupyter_server>=2.4
  - jupyterlab>=4.1,<5
  - matplotlib-base>=3.8.4
  - numpy>=2.0
  - pandas>=2.2.2
  - pillow>=9.3
  - scikit-learn>=1.4.2
  - scipy>=1.13
  - traitlets>=5.6
  - pip
  - pip:
      - jupyterlab-slideshow>=0.3
      - python-calamine>=0.12
