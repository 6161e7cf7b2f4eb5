# For conftest: each manifest is judged as a create, by the rules that OPA serves.
package main

import data.admission

deny contains message if {
	kind := {"group": split(input.apiVersion, "/")[0], "kind": input.kind}
	request := {"operation": "CREATE", "kind": kind, "object": input, "oldObject": null}
	some message in admission.deny with input as {"request": request}
}
