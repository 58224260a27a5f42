"""Results to the terminal, GitHub Actions and files. Reports read `Result` and nothing else."""

# Each is an option, and a module here whose `Writer` is a `Report`. With it go the option's argument and help.
REPORTS = {
    "json": ("PATH", "write the results as JSON"),
    "junit": ("PATH", "write JUnit XML"),
    "html": ("DIR", "write pages for the instructor and for each student"),
    "csv": ("PATH", "write a gradebook"),
}
