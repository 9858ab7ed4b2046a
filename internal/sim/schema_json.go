package sim

import "maps"

type providerSchema struct {
	Resources   map[string]resourceSchema `json:"resource_schemas"`
	DataSources map[string]resourceSchema `json:"data_source_schemas"`
}

type resourceSchema struct {
	Version int         `json:"version"`
	Block   schemaBlock `json:"block"`
}

type schemaBlock struct {
	Attributes map[string]attributeSchema `json:"attributes"`
}

type attributeSchema struct {
	Type      string `json:"type"`
	Optional  bool   `json:"optional,omitempty"`
	Computed  bool   `json:"computed,omitempty"`
	Sensitive bool   `json:"sensitive,omitempty"`
	WriteOnly bool   `json:"write_only,omitempty"`
}

// schemasJSON describes the whole configuration, whatever a run's targets.
func schemasJSON(resources []*Resource) []byte {
	return encode(struct {
		Format  string                    `json:"format_version"`
		Schemas map[string]providerSchema `json:"provider_schemas"`
	}{"1.0", providerSchemas(resources)})
}

// providerSchemas gives each type the attributes of all its resources.
func providerSchemas(resources []*Resource) map[string]providerSchema {
	schemas := map[string]providerSchema{}
	for _, r := range resources {
		a := parseAddress(r.Address)
		provider, ok := schemas[a.provider()]
		if !ok {
			provider = providerSchema{Resources: map[string]resourceSchema{}, DataSources: map[string]resourceSchema{}}
			schemas[a.provider()] = provider
		}
		attrs := r.schema()
		maps.Copy(attrs, provider.Resources[a.kind].Block.Attributes)
		provider.Resources[a.kind] = resourceSchema{Block: schemaBlock{attrs}}
		// Schemas are not cut down to what the plan uses, and a data source often shares a resource's name.
		provider.DataSources[a.kind] = resourceSchema{Block: schemaBlock{map[string]attributeSchema{
			"id": {Type: "string", Computed: true},
		}}}
	}
	return schemas
}

func (r Resource) schema() map[string]attributeSchema {
	schema := map[string]attributeSchema{}
	for name := range r.attributes(r.version()) {
		schema[name] = attributeSchema{Type: "string", Optional: true}
	}
	schema["id"] = attributeSchema{Type: "string", Computed: true}
	schema[SensitiveAttribute] = attributeSchema{Type: "string", Optional: true, Sensitive: true}
	if !r.String {
		schema[r.attribute()] = attributeSchema{Type: "number", Optional: true}
	}
	if name, ok := r.writeOnly(); ok {
		// Providers differ: password_wo is sensitive as well, and Key Vault's value_wo is not.
		schema[name] = attributeSchema{Type: "string", Optional: true, Sensitive: r.Writes == "", WriteOnly: true}
	}
	if r.Unknown != "" {
		twin := schema[r.Unknown+"_wo"].WriteOnly
		schema[r.Unknown] = attributeSchema{Type: "string", Computed: true, Optional: r.UnknownOptional, Sensitive: twin}
	}
	return schema
}
