// The benchmark's calls, made with net/http.
package main

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"sort"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

type ticket struct {
	ID       int
	Title    string
	State    string
	Labels   []string
	Comments int
	Author   struct {
		ID    int
		Login string
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func cpuSeconds() float64 {
	var usage syscall.Rusage
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

func peakBytes() (peak int) {
	_, rest, _ := strings.Cut(string(must(os.ReadFile("/proc/self/status"))), "VmHWM:")
	must(fmt.Sscan(rest, &peak))
	return peak * 1024
}

func main() {
	settings := map[string]string{}
	for _, word := range os.Args[1:] {
		name, value, _ := strings.Cut(word, "=")
		settings[name] = value
	}
	number := func(name string) int64 { return must(strconv.ParseInt(settings[name], 10, 64)) }
	callers, warmup, count := number("callers"), number("warmup"), number("count")
	base, decodes := settings["url"], settings["decode"] != ""
	expected := must(os.ReadFile(settings["expect"]))

	transport := &http.Transport{MaxIdleConnsPerHost: int(callers), ForceAttemptHTTP2: true}
	if path := settings["authority"]; path != "" {
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool()}
		transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(must(os.ReadFile(path)))
	}
	client := &http.Client{Transport: transport}

	call := func(id int64, body []byte) {
		target := base + "/projects/" + url.PathEscape("endpoints") + "/tickets/" +
			strconv.FormatInt(id, 10) + "?state=open&label=" + url.PathEscape("good first") + "&limit=50"
		request := must(http.NewRequest("GET", target, nil))
		request.Header.Set("Accept", "application/json")
		request.Header.Set("X-Trace", "4bf92f3577b34da6a3ce929d0e0e4736")
		request.Header.Set("X-Tenant", "acme")
		response := must(client.Do(request))
		defer response.Body.Close()
		must(io.ReadFull(response.Body, body))
		isRight := response.StatusCode == 200 && must(io.Copy(io.Discard, response.Body)) == 0
		if decodes {
			var value ticket
			must(0, json.Unmarshal(body, &value))
			isRight = isRight && value.ID == 4711 && value.Author.Login == "robot" && len(value.Labels) == 2
		} else {
			isRight = isRight && bytes.Equal(body, expected)
		}
		if !isRight {
			log.Fatal("wrong response")
		}
	}

	var done, recorded atomic.Int64
	var start time.Time
	var startCPU float64
	latencies := make([]float64, count)
	started, finished := make(chan bool, 1), make(chan bool)
	for i := int64(0); i < callers; i++ {
		go func(id int64) {
			body := make([]byte, len(expected))
			for ; ; id += callers {
				before := time.Now()
				call(id, body)
				place := done.Add(1) - warmup
				if place == 0 {
					start, startCPU = time.Now(), cpuSeconds()
					started <- true
				} else if place > count {
					return
				} else if place > 0 {
					latencies[place-1] = time.Since(before).Seconds()
					if recorded.Add(1) == count {
						close(finished)
					}
				}
			}
		}(i)
	}
	<-started
	<-finished
	wall, cpu := time.Since(start).Seconds(), cpuSeconds()-startCPU
	sort.Float64s(latencies)
	must(0, json.NewEncoder(os.Stdout).Encode(map[string]any{
		"count": count, "wall": wall, "cpu": cpu, "rss": peakBytes(),
		"p50": latencies[count/2], "p99": latencies[count*99/100],
	}))
}
