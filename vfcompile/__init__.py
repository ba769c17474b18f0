"""Write Ascend 950 vector functions in Python; run, debug and time them on any laptop."""
