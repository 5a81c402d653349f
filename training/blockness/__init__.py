"""The 3D renderer of the Block Ness lake, and the trainer of its nets."""
