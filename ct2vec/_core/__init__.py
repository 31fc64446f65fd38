"""The Cython modules. Each wraps the folder of its name in csrc/, and imports nothing above it."""
