"""What a study found, as typed values. Every claim that a report makes is decided here.

`finding` has the types and `extremes` the rule for "best" and "worst". The others each read one
kind of study from its tables.
"""
