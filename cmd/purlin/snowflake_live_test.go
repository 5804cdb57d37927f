package main

import (
	"context"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/snowflakedb/gosnowflake/v2"

	"purlin/runner/warehouse/snowflake/snowflaketest"
)

var live = flag.Bool("live", false, "also test on the Snowflake account that the PURLIN_LIVE_ variables name")

// TestLive runs the listed scripts and the sample project on a real account. Only `make test-live` turns it on.
func TestLive(t *testing.T) {
	if !*live {
		t.Skip("needs a Snowflake account: run make test-live")
	}
	open := func(t testing.TB) *snowflakeAccount {
		target, config := liveTarget(t)
		return dialAccount(t, target, config).inScratchDatabase(t)
	}
	anywhere, _ := listedScripts(t)
	runListed(t, anywhere, open)
	t.Run("sample project", func(t *testing.T) { compareSampleProject(t, open(t)) })
}

// liveTarget reads the account's settings, for purlin and for the driver.
func liveTarget(t testing.TB) (map[string]any, gosnowflake.Config) {
	target := map[string]any{"type": "snowflake"}
	setting := func(key string) string {
		value := os.Getenv("PURLIN_LIVE_" + strings.ToUpper(key))
		if value != "" {
			target[key] = value
		}
		return value
	}
	config := gosnowflake.Config{
		Account: setting("account"), User: setting("user"), Password: setting("password"),
		Warehouse: setting("warehouse"), Role: setting("role"),
	}
	keyPath := setting("private_key_path")
	if config.Account == "" || config.User == "" || config.Warehouse == "" || config.Password+keyPath == "" {
		t.Fatal("set PURLIN_LIVE_ACCOUNT, _USER, _WAREHOUSE, and _PASSWORD or _PRIVATE_KEY_PATH")
	}
	if keyPath != "" {
		key, err := os.ReadFile(keyPath)
		if err == nil {
			config.PrivateKey, err = jwt.ParseRSAPrivateKeyFromPEM(key)
		}
		if err != nil {
			t.Fatalf("PURLIN_LIVE_PRIVATE_KEY_PATH must be the absolute path of an unencrypted key: %v", err)
		}
		config.Authenticator = gosnowflake.AuthTypeJwt
	}
	return target, config
}

// dialAccount reaches an account through the driver alone.
func dialAccount(t testing.TB, target map[string]any, config gosnowflake.Config) *snowflakeAccount {
	ctx := context.WithoutCancel(t.Context()) // the scratch database is dropped after the test's context has ended
	client, err := snowflaketest.Dial(ctx, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return &snowflakeAccount{target: target, rows: func(statements ...string) (rows []string, err error) {
		for _, statement := range statements {
			if rows, err = client.Rows(ctx, statement); err != nil {
				break
			}
		}
		return rows, err
	}}
}

// TestLiveHarnessLeavesNothingOnSnowflake tries the way to a real account on the loopback server.
func TestLiveHarnessLeavesNothingOnSnowflake(t *testing.T) {
	t.Parallel()
	needOutsideParsers(t)
	server := snowflaketest.Start(t)
	t.Run("sample project", func(t *testing.T) {
		compareSampleProject(t, dialAccount(t, server.Target(), server.Config()).inScratchDatabase(t), withoutRowPatterns)
	})
	if left := server.Rows("show databases like 'PURLIN_TEST%'"); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
}
