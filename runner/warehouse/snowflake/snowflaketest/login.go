package snowflaketest

import (
	"cmp"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/golang-jwt/jwt/v5"

	"purlin/runner/warehouse/snowflake/snowflaketest/internal/account"
)

// The secrets that the server accepts for User.
const (
	Password = "loopback-password"
	// Passcode is the second factor. A login without one counts as approved by push.
	Passcode = "246810"
	// AccessToken is a programmatic access token.
	AccessToken = "loopback-programmatic-token"
	// OAuthToken is also what the client ClientID gets for RefreshToken.
	OAuthToken   = "loopback-oauth-token"
	RefreshToken = "loopback-refresh-token"
	ClientID     = "loopback-client"
	ClientSecret = "loopback-client-secret"
)

// What the identity providers hand to the driver on the way.
const (
	oktaToken    = "loopback-okta-token"
	assertion    = "loopback-saml-assertion"
	proofKey     = "loopback-proof-key"
	cachedFactor = "loopback-mfa-token"
	cachedID     = "loopback-id-token"
)

// Login is one attempt to log in.
type Login struct {
	// Authenticator is SNOWFLAKE (a password), USERNAME_PASSWORD_MFA, SNOWFLAKE_JWT, OAUTH,
	// PROGRAMMATIC_ACCESS_TOKEN, OKTA, EXTERNALBROWSER or ID_TOKEN.
	Authenticator                     string
	Database, Schema, Warehouse, Role string
	// Parameters are the session parameters that were asked for, by upper-case name.
	Parameters map[string]string
}

// Logins returns every attempt so far.
func (s *Server) Logins() []Login {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.logins)
}

// TrustKey lets User log in with the private half of a key.
func (s *Server) TrustKey(key *rsa.PublicKey) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.keys = append(s.keys, key)
}

type credentials struct {
	Account       string `json:"ACCOUNT_NAME"`
	User          string `json:"LOGIN_NAME"`
	Authenticator string
	Password      string
	Passcode      string
	Token         string
	Assertion     string `json:"RAW_SAML_RESPONSE"`
	ProofKey      string `json:"PROOF_KEY"`
	RedirectPort  string `json:"BROWSER_MODE_REDIRECT_PORT"`
	Parameters    fields `json:"SESSION_PARAMETERS"`
}

// method names the kind of login, which the driver leaves out for some.
func (c credentials) method() string {
	switch {
	case c.Assertion != "":
		return "OKTA"
	case c.Authenticator == "" && (c.Passcode != "" || c.Parameters["CLIENT_REQUEST_MFA_TOKEN"] == true):
		return "USERNAME_PASSWORD_MFA"
	}
	return cmp.Or(c.Authenticator, "SNOWFLAKE")
}

func (s *Server) login(w http.ResponseWriter, r *http.Request) {
	var body struct{ Data credentials }
	if !readJSON(w, r, &body) {
		return
	}
	login := Login{
		Authenticator: body.Data.method(), Parameters: map[string]string{},
		Database: r.FormValue("databaseName"), Schema: r.FormValue("schemaName"),
		Warehouse: r.FormValue("warehouse"), Role: r.FormValue("roleName"),
	}
	for name, value := range body.Data.Parameters {
		login.Parameters[name] = fmt.Sprint(value)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	opened, refusal := s.admit(body.Data, login)
	if refusal != nil {
		refuse(w, refusal.Code, refusal.Message)
	} else {
		tokens := s.register(opened).tokens("token")
		tokens["mfaToken"], tokens["idToken"] = cachedFactor, cachedID
		succeed(w, tokens)
	}
	s.logins = append(s.logins, login)
}

func (s *Server) admit(given credentials, login Login) (*account.Session, *account.Error) {
	switch {
	case strings.EqualFold(given.Account, Account) && s.verify(given):
	case login.Authenticator == "SNOWFLAKE_JWT":
		return nil, &account.Error{Code: "390144", Message: "JWT token is invalid."}
	case login.Authenticator == "OAUTH":
		return nil, &account.Error{Code: "390303", Message: "Invalid OAuth access token."}
	default:
		return nil, &account.Error{Code: "390100", Message: "Incorrect username or password was specified."}
	}
	return s.account.Connect(account.Settings{
		User: User, Role: cmp.Or(login.Role, Role), Warehouse: login.Warehouse,
		Database: login.Database, Schema: login.Schema, Parameters: login.Parameters,
	})
}

func (s *Server) verify(given credentials) bool {
	named := strings.EqualFold(given.User, User)
	switch given.method() {
	case "SNOWFLAKE", "USERNAME_PASSWORD_MFA":
		return named && given.Password == Password && cmp.Or(given.Passcode, Passcode) == Passcode &&
			cmp.Or(given.Token, cachedFactor) == cachedFactor
	case "SNOWFLAKE_JWT":
		return slices.ContainsFunc(s.keys, func(key *rsa.PublicKey) bool { return isSignedBy(given.Token, key) })
	case "OAUTH":
		return (named || given.User == "") && given.Token == OAuthToken
	case "PROGRAMMATIC_ACCESS_TOKEN":
		return (named || given.User == "") && given.Token == AccessToken
	case "OKTA":
		return strings.Contains(given.Assertion, assertion)
	case "EXTERNALBROWSER":
		return named && given.Token == assertion && given.ProofKey == proofKey
	case "ID_TOKEN":
		return named && given.Token == cachedID
	}
	return false
}

// isSignedBy checks a token's signature, and that it names the user and the key's fingerprint.
func isSignedBy(token string, key *rsa.PublicKey) bool {
	der, err := x509.MarshalPKIXPublicKey(key)
	if err != nil {
		return false
	}
	fingerprint, subject := sha256.Sum256(der), strings.ToUpper(Account+"."+User)
	_, err = jwt.Parse(token, func(*jwt.Token) (any, error) { return key, nil },
		jwt.WithValidMethods([]string{"RS256"}), jwt.WithExpirationRequired(), jwt.WithSubject(subject),
		jwt.WithIssuer(subject+".SHA256:"+base64.StdEncoding.EncodeToString(fingerprint[:])))
	return err == nil
}

func exchangeRefreshToken(w http.ResponseWriter, r *http.Request) {
	id, secret, _ := r.BasicAuth()
	switch {
	case id != ClientID || secret != ClientSecret:
		w.WriteHeader(http.StatusBadRequest)
		writeJSON(w, fields{"error": "invalid_client", "message": "This is an invalid client."})
	case r.PostFormValue("grant_type") != "refresh_token" || r.PostFormValue("refresh_token") != RefreshToken:
		w.WriteHeader(http.StatusBadRequest)
		writeJSON(w, fields{"error": "invalid_grant", "message": "The provided grant or refresh token is invalid."})
	default:
		writeJSON(w, fields{"access_token": OAuthToken, "token_type": "Bearer", "expires_in": 600})
	}
}

func (s *Server) locateIdentityProvider(w http.ResponseWriter, r *http.Request) {
	var body struct{ Data credentials }
	switch {
	case !readJSON(w, r, &body):
	case body.Data.Authenticator == "EXTERNALBROWSER":
		succeed(w, fields{"ssoUrl": s.URL() + "/browser/sso?port=" + url.QueryEscape(body.Data.RedirectPort), "proofKey": proofKey})
	default:
		succeed(w, fields{"tokenUrl": s.URL() + "/okta/authn", "ssoUrl": s.URL() + "/okta/sso"})
	}
}

func oktaSignIn(w http.ResponseWriter, r *http.Request) {
	var body struct{ Username, Password string }
	switch {
	case !readJSON(w, r, &body):
	case body.Username != User || body.Password != Password:
		w.WriteHeader(http.StatusUnauthorized)
	default:
		writeJSON(w, fields{"sessionToken": oktaToken})
	}
}

func (s *Server) oktaAssertion(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("onetimetoken") != oktaToken {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	fmt.Fprintf(w, `<form method="post" action="%s/fed/login"><input name="SAMLResponse" value="%s"></form>`, html.EscapeString(s.URL()), assertion)
}

// browserSignIn sends the browser back to the port on which the driver waits.
func browserSignIn(w http.ResponseWriter, r *http.Request) {
	back := url.URL{Scheme: "http", Host: "localhost:" + r.FormValue("port"), Path: "/", RawQuery: "token=" + assertion}
	http.Redirect(w, r, back.String(), http.StatusFound)
}
