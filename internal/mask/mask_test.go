package mask

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/agentodds/agentodds/internal/study"
)

func TestPatterns(t *testing.T) {
	for message, want := range map[string]string{
		"Error: total is 305.50, but paid $255":                       "total is <n>, but paid $<n>",
		"edition ED030 is sold out until 2024-05-13":                  "edition <id> is sold out until <n>",
		"open /home/kim/notes.txt: no such file":                      "open <path>: no such file",
		`cannot read C:\Users\kim\a.doc or report.pdf`:                "cannot read <path> or <path>",
		"GET https://example.com/a?token=abc timed out after 30s":     "GET <path> timed out after <n>",
		`user 'Kim O\'Neil' isn't in "the blue team"`:                 "user <text> isn't in <text>",
		"no mail for kim@example.com (key=hunter)":                    "no mail for <id> (key=<text>)",
		"seats 1, 2, 3 are taken":                                     "seats <n> are taken",
		"I/O and/or network failure\nthe second line has a secret":    "I/O and/or network failure",
		"Traceback (most recent call last):\n  File x\nKeyError: 'a'": "KeyError: <text>",
		`{"error": {"code": 429, "message": "slow down by 20%"}}`:     "slow down by <n>%",
		"订单12345不存在":                                                  "订单<id>不存在",
		"a quote that is 'never closed":                               "a quote that is <text>",
		"\x1b[1;31mError:\x1b[0m \x1b[1mshelf locked\x1b[0m":          "shelf locked",
		`{"error": "\u001b[31mshelf locked\u001b[0m"}`:                "shelf locked",
		"Request failed with status code 429":                         "Request failed with status code <Too Many Requests>",
		"HTTP 404 Not Found for order 401":                            "HTTP <n> Not Found for order <n>",
		"status 499, exit code 500":                                   "status <n>, exit code <n>",
		"TRUE":                                                        "",
		"500":                                                         "",
	} {
		if got := Pattern(message); got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}
}

var secretsInMessages = map[string]string{
	"failed: mysql -u root -pswordfish shop":                     "failed: mysql -u root -p<secret> shop",
	"curl -u kim:swordfish failed":                               "curl -u <secret> failed",
	"docker login -u kim -p swordfish failed":                    "docker login -u kim -p <secret> failed",
	"redis-cli -a swordfish ping failed":                         "redis-cli -a <secret> ping failed",
	"near USER kim IDENTIFIED BY swordfish":                      "near USER kim IDENTIFIED BY <secret>",
	"pass: swordfish is wrong":                                   "pass: <secret>",
	"api_key => swordfish":                                       "api_key => <secret>",
	"-----BEGIN RSA PRIVATE KEY----- MIIswordfish":               "-----BEGIN RSA PRIVATE KEY----- <secret>",
	"rejected Authorization: Bearer opensesame for the shelf":    "rejected Authorization: Bearer <secret> for the shelf",
	"Authorization: Basic dXNlcjpwYXNzd29yZA==":                  "Authorization: Basic <id>=<text>",
	"bad config, api_key: swordfish, region: north":              "bad config, api_key: <secret>, region: north",
	"X-Api-Key:swordfish was refused":                            "X-Api-Key:<secret> was refused",
	"Incorrect API key provided: swordfish. See the manual":      "Incorrect API key provided: <secret>. See the manual",
	"SHELF_KEY = swordfish and accessToken marlin":               "SHELF_KEY = <secret> and accessToken <secret>",
	"AKIAIOSFODNNEXAMPLEK may not list buckets":                  "<secret> may not list buckets",
	"saw sk-proj-abcdefghijkl and qWeRtYuIoPaSdFgHjK here":       "saw <secret> and <secret> here",
	"login failed with password correct horse battery staple":    "login failed with password <secret>",
	"the password is open the pod bay doors":                     "the password is <secret>",
	"password: not on your life":                                 "password: <secret>",
	"mysql --password=open sesame failed":                        "mysql --password=<secret>",
	"no route to billing.corp.internal, or to Vault.Shop.Intern": "no route to <host>, or to <host>",
	"无法连接billing.internal":                                       "无法连接<host>",
	"Could not resolve host: buildbox":                           "Could not resolve host: <host>",
	"connection to billing-db refused":                           "connection to <host> refused",
	"dial tcp: lookup vault: no such host":                       "dial tcp: lookup <host>: no such host",
	"postgres://kim:swordfish@db/shop?sslkey=marlin is down":     "<path> is down",
}

func TestSecretsInMessages(t *testing.T) {
	for message, want := range secretsInMessages {
		if got := Pattern(message); got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
		if again := Pattern(want); again != want {
			t.Errorf("%q, masked again, gives %q", want, again)
		}
	}
}

func TestMessagesWithoutSecretsKeepTheirWords(t *testing.T) {
	for _, message := range []string{
		"Secret manager quota exceeded", "Unexpected token ILLEGAL", "module numpy.random has no attribute", "at com.shop.Cart", "mkdir -p failed", "secretary not found", "the hostel is full",
		"token limit exceeded", "The SECRET_KEY setting must not be empty.", "the token has expired", "Invalid API key. Please log in", "password is required", "invalid credentials",
		"password authentication failed for user", "duplicate key value violates a constraint", "unexpected tokens in the reply",
		"requests.exceptions.ConnectionError: HTTPSConnectionPool is full", "socket.timeout in getUserByIdOrName", "ERR_CONNECTION_TIMED_OUT",
		"could not connect to server: Connection refused", "Host key verification failed.", "shelf.find_book failed, e.g. shelf.open() did",
	} {
		if got := Pattern(message); got != message {
			t.Errorf("%q gives %q", message, got)
		}
	}
}

func TestNames(t *testing.T) {
	digests := regexp.MustCompile(`-[0-9a-f]{12}>`)
	for name, want := range map[string]string{
		"https://kim:sword@fish@shop.example/cart?key=marlin&n=1": "https://<user>@shop.example/cart?<query>",
		"task GET /cart?key=marlin, trial 2":                      "task GET /cart?<query>, trial 2",
		"kim:swordfish@db:5432/shop":                              "<user>@db:5432/shop",
		"refund for kim.o'neil+a@mail.example.org.":               "refund for <email>.",
		"postgres://kim:sword/fish@db/shop":                       "postgres://<user>@db/shop",
		"kim:swordfish@tcp(db:3306)/shop":                         "<user>@tcp(db:3306)/shop",
		"DB_PASS=swordfish deploy --token marlin":                 "DB_PASS=<secret> deploy --token <secret>",
		"log in with password swordfish":                          "log in with password <secret>",
		"login password: sword fish, trial 1":                     "login password: <secret>, trial 1",
		"mysql -pswordfish":                                       "mysql -p<secret>",
		"kim%40example.com":                                       "<email>",
		"https://hooks.example/T01/Zq8vLm2Xw9RtY4bN7cKdswrd/send": "https://hooks.example/T01/<secret>/send",
		"call with Bearer opensesame":                             "call with Bearer <secret>",
		"Authorization: Bearer opensesame":                        "Authorization: Bearer <secret>",
		"Authorization: Basic a2ltOnN3b3Jk":                       "Authorization: Basic <secret>",
		`deploy {"api_key": "swordfish"}`:                         `deploy {"api_key": "<secret>"}`,
		"log in with password hunter2 and pay":                    "log in with password <secret> and pay",
		"list AKIAIOSFODNN7EXAMPLE":                               "list <secret>",
		strings.Repeat("long ", longestName):                      "<text>",
	} {
		got := Name(name)
		if shape := digests.ReplaceAllString(got, ">"); shape != want || Name(got) != got {
			t.Errorf("%.80q gives %q and then %q, want %q", name, got, Name(got), want)
		}
	}
	for _, name := range []string{
		"https://shop.example/cart", "django__django-11099", "reset password flow", "small-model@20240620", "test_auth.py::test_token::test_expiry",
		"icon@2x.png", "small@2024.preview", "fail with token expired", "https://shop.example/a-long-and-quite-ordinary-page-2",
		"what is 1/2?", "max_tokens=100", "task-of-a-rather-long-name-1234", "9f1c2d3e-0b4a-4c5d-8e6f-7a8b9c0d1e2f", "sk-learn-pipeline-with-scaler",
	} {
		if got := Name(name); got != name {
			t.Errorf("%q gives %q", name, got)
		}
	}
}

// The digest is part of what snapshots store, and pairs them with later runs.
func TestANameIsTheSameEverywhereAndDistinct(t *testing.T) {
	sum := sha256.Sum256([]byte("kim@example.com"))
	if got, want := Name("kim@example.com"), fmt.Sprintf("<email-%x>", sum[:6]); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if Name("https://kim:one@shop.example") == Name("https://kim:two@shop.example") {
		t.Error("two names became one")
	}
}

func TestAPatternIsShortAndSafeToShow(t *testing.T) {
	got := Pattern("\x1b[2Jwiped \xff" + strings.Repeat("très long ", 100_000))
	if utf8.RuneCountInString(got) > longestPattern || !strings.Contains(got, "très long") || !utf8.ValidString(got) || strings.Contains(got, "\x1b") {
		t.Errorf("got %q", got)
	}
}

// Snapshots and the receiver's file are masked again when they are read, and must still pair.
func TestMaskingANameTwiceChangesNothing(t *testing.T) {
	pieces := []string{
		" ", " ", " ", ": ", "=", ",", "?", "/", ":", "@", ".", `"`, "https://", "kim", "example.com", "password", "token", "Bearer", "with", "is",
		"mysql -p", "--", "hunter2", "expired", "host", "sk-abcdefghijklmnop", "Zq8vLm2Xw9RtY4bN7cKdswrd",
	}
	dice := rand.New(rand.NewPCG(1, 2))
	for range study.Size(4000, 20_000) {
		var said string
		for range 2 + dice.IntN(8) {
			said += pieces[dice.IntN(len(pieces))]
		}
		if name := Name(said); Name(name) != name {
			t.Fatalf("%q gives %q, and then %q", said, name, Name(name))
		}
	}
}

func TestTextMasksSecretsAndLeavesTheRest(t *testing.T) {
	for _, written := range []string{
		`{"password": "open sesame now"}`, `{\"api_key\": \"open sesame\"}`, "export STRIPE_KEY=sesame", "curl -H 'Authorization: Bearer sesame123'",
		"postgres://kim:sesame@db/shop", "-----BEGIN RSA PRIVATE KEY-----\nsesame\n-----END RSA PRIVATE KEY-----", "Cookie: a=1; b=sesame",
		"<password>sesame</password>", `[{"name": "DB_PASSWORD", "value": "sesame"}]`, "aB3dE5gH7jK9mN1pQsesameR2tU4vW6xY8z",
	} {
		if masked := Text("before\n" + written + "\nafter"); strings.Contains(masked, "sesame") || !strings.HasPrefix(masked, "before\n") || !strings.HasSuffix(masked, "\nafter") {
			t.Errorf("%q became %q", written, masked)
		}
	}
	if masked := Text("export STRIPE_KEY=sesame && make"); !strings.HasSuffix(masked, "> && make") {
		t.Errorf("got %q", masked)
	}
	const plain = "commit 4bcddd59a200c3a8b343fff8d30499e615116513 in src/AbstractSingletonProxyFactory2Bean.java\n  max_tokens: 4096, gift_card_7480005"
	if masked := Text(plain); masked != plain {
		t.Errorf("got %q", masked)
	}
}
