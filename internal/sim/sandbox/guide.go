package sandbox

// printGuide tells a person how to get into a running sandbox. The manual leads on from there.
func printGuide(out *printer, box *Sandbox, server *Server) {
	out.heading("To use the command line, paste this into a second terminal")
	out.command("Go to the sandbox's folder. The wobump there has the sandbox's tokens, and none of yours",
		"cd "+shellWord(box.dir)+` && PATH="$PWD/bin:$PATH"`)
	out.command("See what is behind or broken, and what to do", "wobump status")
	out.command("See how to change a secret or confirm a run, as you would in Azure or HCP Terraform", "sandbox help")

	out.heading("To use the page, open it and sign in with one of these tokens")
	out.fact("page", "%s/", server.URL)
	out.fact("operator", "%s", box.APIToken)
	out.fact("viewer", "%s", box.ViewerToken)
	out.fact("admin", "%s", box.AdminToken)
	out.fact("team", "%s (an operator of only the workspaces %s)", box.TeamToken, teamWorkspaces)

	out.heading("The server's files")
	out.fact("log", "%s", server.LogFile)
	out.fact("configuration", "%s", box.ConfigFile)

	out.paragraph("Go on with docs/getting-started.md. Ctrl-C stops the sandbox and removes its files.")
}
