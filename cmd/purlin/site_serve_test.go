package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestServeAnswersOnLoopbackForTheSiteAlone(t *testing.T) {
	t.Parallel()
	box := newSandbox(t, "-- models/orders.sql --\nselect 1 as id\n")
	box.start("purlin", "docs", "serve").exits(2)
	box.purlin("docs", "generate")

	server := exec.CommandContext(t.Context(), "purlin", "docs", "serve", "--port", "0")
	server.Dir, server.Env = box.dir, box.env
	output, err := server.StdoutPipe()
	box.check(err)
	box.check(server.Start())
	line, err := bufio.NewReader(output).ReadString('\n')
	box.check(err)
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(line)

	for _, c := range []struct {
		path, host, has string
		status          int
	}{
		{"/", "", "model.demo.orders", http.StatusOK},
		{"/catalog.json", "localhost:8080", "catalog/v1", http.StatusOK},
		{"/run_results.json", "", "", http.StatusNotFound},
		{"/", "elsewhere.example:8080", "localhost", http.StatusForbidden},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address+c.path, nil)
		box.check(err)
		request.Host = c.host
		response, err := http.DefaultClient.Do(request)
		box.check(err)
		body, err := io.ReadAll(response.Body)
		box.check(err)
		box.check(response.Body.Close())
		if response.StatusCode != c.status || !strings.Contains(string(body), c.has) {
			t.Errorf("%s as %q: status %d, want %d with %q", c.path, c.host, response.StatusCode, c.status, c.has)
		}
	}
	box.check(server.Process.Signal(os.Interrupt))
	box.check(server.Wait())
}
