"""How the bundled encoder and fast taggers are made. It is not installed with polyseme."""
