package vocab

import "testing"

func TestValuesThatMeanNoError(t *testing.T) {
	for _, value := range []string{
		"", "[]", "[ ]", "{}", "()", "[{}]", "[null]", "[[], []]", `[""]`, `""`, "<nil>", "<NA>", "undefined", "NaT", "(null)",
		"<none>", "map[]", "None", "No errors.", "[no error]", "0", "false", `{"type": null, "message": null}`,
		`{"code": 0, "message": "", "retryable": false, "details": []}`, "{'type': None, 'cause': {'text': ''}}",
		"map[code:<nil> data:map[]]", "&{Code:0 Cause:<nil>}", "{0 <nil>}", "{:message=>nil}", "{ message: undefined }",
		`{"ok": true}`, `{"code": 200, "message": "OK"}`, `{"code": "STATUS_CODE_OK"}`, "NoneType: None", "Info(type=None, text='')",
		"set()", "character(0)", "Optional.empty", "<no value>", `"null"`, "'None'",
	} {
		if IsError(value) {
			t.Errorf("%q is taken for an error", value)
		}
	}
}

func TestValuesThatAreErrors(t *testing.T) {
	for _, value := range []string{
		"timeout", "1", "true", "unknown", `["timeout"]`, `[null, "timeout"]`, "['not found']", "[Errno 2] No such file",
		"[Errno 2] missing: ['a']", "[Error: ]", "(timeout)", "{timeout}", `{"code": 503, "message": null}`, `{"type": "unknown"}`,
		`[{"message": "no: {}"}]`, `{"message": "said \"no\""}`, "map[code:7]", "<timeout>", "[", "nil pointer",
		`{"ok": false}`, `{"success": 0, "message": null}`, `{"ok": true, "error": "late"}`, "TimeoutError()", "Info(type='late')",
	} {
		if !IsError(value) {
			t.Errorf("%q is not taken for an error", value)
		}
	}
}

func TestAListCountsItsErrors(t *testing.T) {
	for list, want := range map[string]int{
		"[]": 0, "[null, {}]": 0, `["a, b"]`: 1, `[{"type": "a", "text": "b"}, null, ["c", "d"]]`: 2, "['no such card', 'late']": 2,
	} {
		if got := CountErrors(list); got != want {
			t.Errorf("%s has %d errors, want %d", list, got, want)
		}
	}
}
