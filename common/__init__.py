"""What every floor needs: errors and limits, progress, safe writing, settings and registries."""
