"""What each instruction should give, in plain scalar Python, written from the vendor's manual.

Nothing here uses the engines, the lane primitives or the table's semantics.
"""
