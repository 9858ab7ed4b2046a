package plan

// A schema is what the guard needs from the provider's schema of a resource, a block or an attribute. The zero value
// stands for a value with no schema, in which every difference counts.
type schema struct {
	writeOnly bool
	// computedOnly is set if only the provider can set the value. An unknown value that is also
	// optional may be new input from the configuration.
	computedOnly bool
	// computed is set if the provider may set the value.
	computed bool
	// plainTwin is set for a computed attribute beside its write-only twin.
	plainTwin bool
	// holdsVersion is set if a version attribute lies anywhere inside the value.
	holdsVersion bool
	// repeated is set for a list, set or map, whose elements have the members.
	repeated bool
	// members has only those that are, or hold, something write-only, computed or a version attribute. That is very
	// few.
	members map[string]schema
}

func (s schema) matters() bool {
	return s.writeOnly || s.computedOnly || s.holdsVersion || len(s.members) > 0
}

func (s schema) child(next step) schema {
	switch {
	case s.computedOnly:
		return s
	case s.repeated:
		return schema{holdsVersion: s.holdsVersion, members: s.members}
	}
	return s.members[next.name]
}

// A schemaCache leaves a type's schema unread until it is needed: azurerm alone has over a thousand.
type schemaCache struct {
	providers objectIndex
	types     map[string]objectIndex
	read      map[[2]string]schema
}

func newSchemaCache(providers value) schemaCache {
	return schemaCache{providers: providers.index(), types: map[string]objectIndex{}, read: map[[2]string]schema{}}
}

func (r *reader) resourceSchema(provider, kind value) schema {
	c, key := r.schemas, [2]string{provider.text(), kind.text()}
	if s, ok := c.read[key]; ok {
		return s
	}
	types, ok := c.types[key[0]]
	if !ok {
		found := c.providers.find(provider)
		if len(found) == 0 {
			return schema{}
		}
		types = found.member("resource_schemas").index()
		c.types[key[0]] = types
	}
	found := types.find(kind)
	if len(found) == 0 || !r.countEntry() {
		return schema{}
	}
	s := r.schema(found, 0)
	c.read[key] = s
	return s
}

func (r *reader) schema(v value, depth int) (s schema) {
	// Each nested block takes two levels of a schema, and no value below maxDepth is compared.
	if depth > 2*maxDepth+1 {
		return schema{holdsVersion: true}
	}
	var optional bool
	for key, member := range v.members {
		switch string(key.textBytes()) {
		case "computed":
			s.computed = member.isTrue()
		case "optional":
			optional = !member.isFalse()
		case "write_only":
			s.writeOnly = member.isTrue()
		case "nesting_mode":
			mode := string(member.textBytes())
			s.repeated = mode == "list" || mode == "set" || mode == "map"
		case "block", "nested_type":
			inner := r.schema(member, depth+1)
			s.members, s.holdsVersion, s.repeated = inner.members, inner.holdsVersion, s.repeated || inner.repeated
		case "attributes", "block_types":
			r.addMembers(&s, member, depth+1)
		}
	}
	s.computedOnly = s.computed && !optional
	return s
}

func (r *reader) addMembers(s *schema, members value, depth int) {
	var computed []string
	for key, v := range members.members {
		name, member := key.text(), r.schema(v, depth)
		s.holdsVersion = s.holdsVersion || member.holdsVersion || path{{name: name, index: -1}}.isVersion(r.attributes)
		if member.computed && !member.computedOnly {
			computed = append(computed, name)
		}
		if member.matters() && r.countEntry() {
			if s.members == nil {
				s.members = map[string]schema{}
			}
			s.members[name] = member
		}
	}
	for _, name := range computed {
		if twin := s.members[name]; s.members[name+"_wo"].writeOnly {
			twin.plainTwin = true
			s.members[name] = twin
		}
	}
}
