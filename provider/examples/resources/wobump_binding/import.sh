# The data source wobump_bindings lists the ids. You cannot import a binding that comes from a file.
terraform import wobump_binding.db bnd-0123456789abcdef0123
