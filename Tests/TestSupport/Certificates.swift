import Foundation

/// A certificate authority and what it signed, generated once per run by the `openssl` command.
public struct Certificates: Sendable {
  /// A certificate and its private key, both PEM.
  public struct Identity: Sendable {
    public let certificate: URL
    public let key: URL
    public let certificatePEM: String
    public let keyPEM: String
    /// The SHA-256 of the SubjectPublicKeyInfo, in Base64.
    public let pin: String
  }

  /// A name that the good certificates carry beside `localhost` and `127.0.0.1`. It does not resolve.
  public static let hostName = "api.endpoints.test"

  /// The password of `encryptedClientKey` and `clientPKCS12`.
  public static let password = "open sesame"

  public let authority: Identity
  public let otherAuthority: Identity
  public let server: Identity
  public let expired: Identity
  /// Valid, but only for `other.endpoints.test`.
  public let wrongHost: Identity
  /// Valid, but signed by `otherAuthority`.
  public let untrusted: Identity
  /// Its subject is `CN=client`.
  public let client: Identity
  public let encryptedClientKey: URL
  public let clientPKCS12: URL
  private let folder: ScratchFolder

  public static var shared: Certificates {
    get async throws { try await generation.value }
  }

  private static let generation = Task { try await Certificates() }

  private init() async throws {
    let folder = try ScratchFolder()
    try folder.write(Self.configuration, to: "ca.cnf")
    let outcome = try await ChildProcess.run(["sh", "-ec", Self.script], in: folder.url)
    guard outcome.status == 0 else {
      throw SetupError("Could not make certificates. Is openssl installed?\n\(outcome.errors)")
    }
    func identity(_ name: String) -> Identity {
      Identity(
        certificate: folder.file("\(name).pem"), key: folder.file("\(name).key"),
        certificatePEM: folder.text("\(name).pem"), keyPEM: folder.text("\(name).key"),
        pin: folder.text("\(name).pin"))
    }
    self.folder = folder
    authority = identity("authority")
    otherAuthority = identity("other-authority")
    server = identity("server")
    expired = identity("expired")
    wrongHost = identity("wrong-host")
    untrusted = identity("untrusted")
    client = identity("client")
    encryptedClientKey = folder.file("client-encrypted.key")
    clientPKCS12 = folder.file("client.p12")
  }

  private static let configuration = """
    [ca]
    default_ca = signing
    [signing]
    database = index
    new_certs_dir = .
    serial = serial
    default_md = sha256
    policy = policy
    [policy]
    commonName = supplied
    [req]
    distinguished_name = policy
    [authority]
    basicConstraints = critical, CA:true
    keyUsage = critical, keyCertSign
    subjectKeyIdentifier = hash
    [server]
    extendedKeyUsage = serverAuth
    subjectAltName = DNS:localhost, IP:127.0.0.1, DNS:\(hostName)
    [elsewhere]
    extendedKeyUsage = serverAuth
    subjectAltName = DNS:other.endpoints.test
    [client]
    extendedKeyUsage = clientAuth

    """

  private static let script = """
    : >index
    echo 01 >serial
    issue() {
      name=$1 extensions=$2 issuer=$3
      shift 3
      openssl req -config ca.cnf -new -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes \
        -subj "/CN=$name" -keyout "$name.key" -out "$name.csr"
      if [ "$issuer" = "$name" ]; then signer=-selfsign; else signer="-cert $issuer.pem"; fi
      openssl ca -config ca.cnf -batch -notext $signer -keyfile "$issuer.key" \
        -extensions "$extensions" -startdate 20200101000000Z "$@" -in "$name.csr" -out "$name.pem"
      openssl pkey -in "$name.key" -pubout -outform der | openssl dgst -sha256 -binary \
        | openssl base64 -A >"$name.pin"
    }
    issue authority authority authority -days 30
    issue other-authority authority other-authority -days 30
    issue server server authority -days 30
    issue expired server authority -enddate 20210101000000Z
    issue wrong-host elsewhere authority -days 30
    issue untrusted server other-authority -days 30
    issue client client authority -days 30
    openssl pkey -in client.key -aes256 -passout 'pass:\(password)' -out client-encrypted.key
    openssl pkcs12 -export -in client.pem -inkey client.key -passout 'pass:\(password)' -out client.p12
    """
}
