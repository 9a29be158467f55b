"""The same workloads in other engines, as each is plainly used and as tuned by hand."""
