"""What codes the notes: this process, its children or a Dask cluster."""
