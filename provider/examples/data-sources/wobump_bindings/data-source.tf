# Keep this outside the check block. Inside it, Terraform would read it again at each apply, and no plan would be empty.
data "wobump_bindings" "db" {
  workspace = "db-prod"
}

# Each plan warns you if a binding in the workspace is not up to date.
check "rotations_have_landed" {
  assert {
    condition     = length(data.wobump_bindings.db.bindings) > 0
    error_message = "The workspace has no binding."
  }

  assert {
    condition = alltrue([for b in data.wobump_bindings.db.bindings : contains(["current", "adopted"], b.status)])
    error_message = join("\n", [
      for b in data.wobump_bindings.db.bindings : "${b.secret} is ${b.status}. ${b.message}"
      if !contains(["current", "adopted"], b.status)
    ])
  }
}
