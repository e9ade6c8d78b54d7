"""What a study found, as typed values. Every claim that a report makes is decided here.

`finding` has the common types, and `balance` gathers what the balance report needs.
"""
