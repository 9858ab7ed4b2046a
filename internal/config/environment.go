package config

// The environment variables that the loader reads.
const (
	listenVariable        = "WOBUMP_LISTEN"
	webhookListenVariable = "WOBUMP_WEBHOOK_LISTEN"
	databaseVariable      = "WOBUMP_DATABASE"
	addressVariable       = "TFE_ADDRESS"
	organizationVariable  = "TFE_ORGANIZATION"
	tokenVariable         = "TFE_TOKEN"

	tenantVariable         = "AZURE_TENANT_ID"
	clientVariable         = "AZURE_CLIENT_ID"
	federatedTokenVariable = "AZURE_FEDERATED_TOKEN_FILE"
	secretVariable         = "AZURE_CLIENT_SECRET" //nolint:gosec // A name, not a credential.
	certificateVariable    = "AZURE_CLIENT_CERTIFICATE_PATH"
)

// A Variable is an environment variable, with what the server's help says of it.
type Variable struct{ Name, Usage string }

// Variables returns those that the server reads, itself or through a library.
func Variables() []Variable {
	return []Variable{
		{listenVariable, "overrides listen"},
		{webhookListenVariable, "overrides webhook_listen"},
		{databaseVariable, "overrides database"},
		{addressVariable, "overrides terraform.address"},
		{organizationVariable, "overrides terraform.organization"},
		{tokenVariable, "the token for HCP Terraform, unless terraform.token names another source"},
		{tenantVariable, "with azure.credential: environment, the directory's GUID or domain"},
		{clientVariable, "with azure.credential: environment, the application (client) id"},
		{federatedTokenVariable, "the token file of a workload identity"},
		{secretVariable, "a client secret, used if there is no token file"},
		{certificateVariable, "a certificate file, used if there is no token file and no client secret"},
		{"AZURE_CLIENT_CERTIFICATE_PASSWORD", "the certificate's password"},
		{"AZURE_CLIENT_SEND_CERTIFICATE_CHAIN", "true to send the certificate's chain"},
		{"PGPASSWORD", "the password for PostgreSQL, to keep it out of the URL"},
		{"HTTPS_PROXY", "the proxy for every outgoing call"},
	}
}
