"""The panels and claims of the lab's five illustrations."""
