"""Many runs, their statistics and the report."""
