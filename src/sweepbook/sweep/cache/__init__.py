"""What is kept between builds, and the evidence that it still holds."""
