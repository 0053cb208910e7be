"""What `import sensedrift` offers."""
