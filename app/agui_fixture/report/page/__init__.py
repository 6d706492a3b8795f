"""The parts of the HTML report. Each function gives markup, and escapes the text that it is given."""
