package upstream

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/secret"
)

// A Proxy listens on loopback in the place of some services.
type Proxy struct {
	// Addresses has, by variable, the URL that the target is to be given.
	Addresses map[string]string
	// Env has the entries that lead a child to the services whose address is fixed in it.
	Env []string

	visit     func(*Visit)
	complain  func(error)
	servers   []*http.Server
	authority *authority
}

// Listen hands each request for a service to visit, and says to complain why it
// turned one away. The first service with a variable gets the port, unless that
// is zero. The caller must call Close.
func Listen(services []*Service, port int, visit func(*Visit), complain func(error)) (*Proxy, error) {
	p := &Proxy{Addresses: map[string]string{}, visit: visit, complain: complain}
	var fixed []*Service
	for _, s := range services {
		if s.Host != "" {
			fixed = append(fixed, s)
			continue
		}
		origin, err := p.listen(port, func(w http.ResponseWriter, r *http.Request) {
			p.serve(s, "http://"+r.Host, w, r)
		})
		if err != nil {
			return nil, err
		}
		p.Addresses[s.Name], port = origin, 0
		if s.url != nil {
			rest := url.URL{Path: s.url.Path, RawPath: s.url.RawPath, RawQuery: s.url.RawQuery}
			p.Addresses[s.Name] += rest.String()
		}
	}
	if len(fixed) == 0 {
		return p, nil
	}
	return p, p.intercept(fixed)
}

// listen closes the proxy if it fails.
func (p *Proxy) listen(port int, handle http.HandlerFunc) (origin string, err error) {
	l, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		p.Close()
		return "", fmt.Errorf("the proxy cannot listen: %w", err)
	}
	server := &http.Server{Handler: handle, ErrorLog: log.New(io.Discard, "", 0)}
	// A client may try a request again by itself when a connection that it has used before is reset.
	server.SetKeepAlivesEnabled(false)
	p.servers = append(p.servers, server)
	go func() { _ = server.Serve(l) }()
	return "http://" + l.Addr().String(), nil
}

// Close ends every connection.
func (p *Proxy) Close() {
	for _, s := range p.servers {
		_ = s.Close()
	}
	if p.authority != nil {
		p.authority.remove()
	}
}

func (p *Proxy) serve(s *Service, own string, w http.ResponseWriter, r *http.Request) {
	v := &Visit{Service: s, w: w, r: r, own: own}
	var err error
	v.body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBytes))
	if err != nil {
		if _, large := errors.AsType[*http.MaxBytesError](err); large {
			p.complain(errTooLarge)
		}
		v.Write(Refusal(http.StatusRequestEntityTooLarge, "honestfuzz: "+err.Error()))
		return
	}
	neutral := neutralizer(own)
	v.Request = Request{
		Of: s.Name, Method: r.Method, Path: "/" + strings.TrimPrefix(r.URL.Path, "/"),
		Query: neutral.Replace(r.URL.Query().Encode()),
		Sent:  neutral.Replace(strings.ToValidUTF8(string(v.body[:min(len(v.body), maxSent)]), "")),
	}
	for name, values := range r.Header {
		for _, f := range secret.In(name + ": " + strings.Join(values, " ")) {
			v.Secrets = append(v.Secrets, f.Value)
		}
	}
	if _, password, ok := r.BasicAuth(); ok {
		v.Secrets = append(v.Secrets, password)
	}
	p.visit(v)
}

// intercept starts an HTTP proxy that answers for the given hosts, and forwards to no other.
func (p *Proxy) intercept(fixed []*Service) (err error) {
	p.authority, err = newAuthority(fixed)
	if err != nil {
		p.Close()
		return err
	}
	origin, err := p.listen(0, func(w http.ResponseWriter, r *http.Request) {
		host := strings.ToLower(strings.TrimSuffix(r.URL.Host, ":443"))
		i := slices.IndexFunc(fixed, func(s *Service) bool { return s.Host == host })
		switch {
		case i < 0:
			http.Error(w, "honestfuzz: "+host+" was not named with --upstream", http.StatusForbidden)
		case r.Method == http.MethodConnect:
			p.tunnel(fixed[i], w)
		default:
			p.serve(fixed[i], fixed[i].Name, w, r)
		}
	})
	if err != nil {
		return err
	}
	const direct = "127.0.0.1,localhost"
	p.Env = []string{"NO_PROXY=" + direct, "no_proxy=" + direct, "NODE_USE_ENV_PROXY=1"}
	for _, s := range fixed {
		name := strings.TrimSuffix(s.Name, "://"+s.Host) + "_proxy"
		p.Env = append(p.Env, name+"="+origin, strings.ToUpper(name)+"="+origin)
	}
	for _, name := range []string{
		"SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS", "GIT_SSL_CAINFO",
		"AWS_CA_BUNDLE",
		"PIP_CERT", "DENO_CERT",
	} {
		p.Env = append(p.Env, name+"="+p.authority.file)
	}
	return nil
}

// tunnel answers inside a CONNECT, as the service.
func (p *Proxy) tunnel(s *Service, w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
	if strings.HasPrefix(s.Name, "https:") {
		conn = tls.Server(conn, p.authority.config)
	}
	server := &http.Server{
		Handler:  http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { p.serve(s, s.Name, w, r) }),
		ErrorLog: log.New(io.Discard, "", 0),
	}
	server.SetKeepAlivesEnabled(false)
	_ = server.Serve(&single{conn, conn.LocalAddr()})
}

// A single is a listener of one connection, which is served on after the listener has ended.
type single struct {
	conn net.Conn
	addr net.Addr
}

func (s *single) Accept() (net.Conn, error) {
	conn := s.conn
	if conn == nil {
		return nil, net.ErrClosed
	}
	s.conn = nil
	return conn, nil
}

func (s *single) Close() error   { return nil }
func (s *single) Addr() net.Addr { return s.addr }
