"""The inputs that a spec can declare. Each type is one class in `types/`; `base.py` says what a type does."""
