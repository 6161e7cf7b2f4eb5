# Whole folders are checked, since an unchanged file may hold a related object.
- id: skewgate
  name: skewgate
  description: Judge Kubernetes manifests, Terraform and Compose files against the last commit
  entry: skewgate check --base HEAD
  args: [.]
  language: rust
  pass_filenames: false
  # A version may be written in any text file.
  types: [text]
