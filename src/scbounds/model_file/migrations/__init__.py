"""All that is known about earlier versions of the model file. No other package knows of one."""
