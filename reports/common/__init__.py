"""The sentences, tables and charts that the reports of several commands share."""
