"""What an ICD-10 claim is checked against, what it comes to, and what it leaves open."""
