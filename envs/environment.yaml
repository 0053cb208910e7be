# conda env create --file envs/environment.yaml
# For a GPU, write pytorch-gpu for pytorch-cpu. Snakemake is not on conda-forge, so pip adds it.
name: sensedrift
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11,<3.14
  - pytorch-cpu >=2.6,<2.14
  - pip
  - pip:
      - ..
