package declare_test

import "testing"

func TestBind(t *testing.T) {
	table(t, (*scene).stored, []row{
		{"it adds a binding beside the file's", asIs, bind(app), "app from api, db from file; binding.added by ann; list"},
		{"it adds a binding beside the API's", fromAPI, bind(app), "app from api, db from api; binding.added by ann; list"},
		{"it adds a consumer beside the producer", producing, bind(app), "app from api, db from file produces; binding.added by ann; list"},
		{"it adds a producer beside a consumer", asIs, bind(renewing(app, 1)), "app from api produces, db from file; binding.added by ann; list"},
		{"a second producer is refused", producing, bind(renewing(app, 1)), "refused; db from file produces"},
		{"a binding that a file has is refused", asIs, bind(manual(db)), "refused; db from file"},
		{"a binding that the API has is refused", fromAPI, bind(manual(db)), "refused; db from api"},
	})
}

func TestRebind(t *testing.T) {
	table(t, (*scene).stored, []row{
		{"it replaces the settings, also of a rotation", all(fromAPI, bumped), rebind(manual(db)), "db from api manual; db running/queued manual; binding.changed by ann"},
		{"a producer is no second to itself", all(fromAPI, producing), rebind(renewing(db, 2)), "db from api produces; binding.changed by ann; list"},
		{"a file's binding is read-only", asIs, rebind(manual(db)), "refused; db from file"},
		{"an unknown one is not found", asIs, rebind(app), "not found; db from file"},
	})
}

func TestUnbind(t *testing.T) {
	table(t, (*scene).stored, []row{
		{"it removes the binding", all(fromAPI, pending), unbind(db), "db canceled/binding_removed; binding.removed by ann, rotation.canceled by ann"},
		{"it removes no other", all(fromAPI, bind(app)), unbind(app), "db from api; binding.removed by ann"},
		{"a reload does not bring it back", all(fromAPI, unbind(db)), files(), ""},
		{"a file's binding is read-only", asIs, unbind(db), "refused; db from file"},
		{"a removed one is not found", all(fromAPI, unbind(db)), unbind(db), "not found"},
	})
}

func TestRefusalSaysWhereTheBindingIs(t *testing.T) {
	exists := "The binding already exists as " + db.BindingID()
	table(t, func(s *scene) string { return s.err.Error() }, []row{
		{"in a file", asIs, bind(db), exists + ", and comes from a file. Remove it from the file first."},
		{"in the API", fromAPI, bind(db), exists + ". Change that binding, or delete it first."},
	})
}
