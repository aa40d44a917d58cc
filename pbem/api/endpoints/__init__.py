"""Define the API's operations. A method's docstring is its description in the OpenAPI document."""
