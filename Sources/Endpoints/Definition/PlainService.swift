#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A service that is only an address, with JSON bodies and untyped errors.
public struct PlainService: WebService {
  /// The URL that endpoints' paths are appended to.
  public let baseURL: URL

  /// The address as given, which may make no URL. Validation then names the faulty part.
  let address: Address

  /// Creates a service at a URL.
  public init(baseURL: URL) {
    self.baseURL = baseURL
    address = Address(baseURL.absoluteString)
  }

  /// Creates a service at a host. If the parts make no URL, each call says which is wrong.
  public init(scheme: String = "https", host: String, port: Int? = nil) {
    let authority = Address.bracketing(host) + (port.map { ":\($0)" } ?? "")
    address = Address(scheme: scheme.lowercased(), authority: authority, target: "/")
    let url = address.problem == nil ? URL(string: address.scheme + "://" + authority) : nil
    baseURL = url ?? URL(filePath: "/", directoryHint: .isDirectory)
  }
}

extension PlainService: CustomStringConvertible, CustomReflectable {
  /// The address, without secrets.
  public var description: String { address.redacted }

  /// Has no children, so that `dump` shows no more than ``description``.
  public var customMirror: Mirror { Mirror(self, children: []) }
}
