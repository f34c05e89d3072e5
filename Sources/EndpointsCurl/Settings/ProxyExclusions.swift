#if os(Linux)
  import Endpoints
  import Glibc

  /// The hosts that are reached without the proxy, as `NO_PROXY` lists them.
  ///
  /// An entry is `*`, a name (which covers its subdomains), an address or a CIDR block. A name or an
  /// address may have a port. Anything else matches nothing.
  struct ProxyExclusions: Sendable {
    private enum Pattern {
      case any
      case domain(String)
      case network([UInt8], bits: Int)
    }

    private let rules: [(pattern: Pattern, port: Int?)]

    init(_ entries: [String]) { rules = entries.compactMap(Self.rule) }

    static func isValid(_ entry: String) -> Bool { rule(entry) != nil }

    func contains(_ address: Address) -> Bool {
      if rules.isEmpty { return false }
      let host = Self.withoutFinalDot(address.hostAndPort.host.lowercased())
      let number = Self.number(host)
      return rules.contains { pattern, port in
        guard port == nil || port == address.port else { return false }
        switch pattern {
        case .any: return true
        case .domain(let name): return number == nil && (host == name || host.hasSuffix("." + name))
        case .network(let network, let bits):
          guard let number, number.count == network.count else { return false }
          return (0..<bits).allSatisfy {
            (number[$0 / 8] ^ network[$0 / 8]) & (0x80 >> ($0 % 8)) == 0
          }
        }
      }
    }

    private static func rule(_ entry: String) -> (Pattern, Int?)? {
      if entry == "*" { return (.any, nil) }
      let parts = entry.drop { $0 == "*" || $0 == "." }.split(separator: "/", maxSplits: 1)
      guard let place = parts.first.flatMap({ HostAndPort(String($0)) }) else { return nil }
      guard let network = number(place.host) else {
        return parts.count == 1 ? (.domain(withoutFinalDot(place.host)), place.port) : nil
      }
      guard let bits = parts.count == 1 ? network.count * 8 : Int(parts[1]),
        (0...network.count * 8).contains(bits)
      else { return nil }
      return (.network(network, bits: bits), place.port)
    }

    private static func withoutFinalDot(_ host: String) -> String {
      host.hasSuffix(".") ? String(host.dropLast()) : host
    }

    /// The bytes of an IPv4 address, or of an IPv6 address in brackets.
    private static func number(_ host: String) -> [UInt8]? {
      let isIPv6 = host.hasPrefix("[")
      var bytes = [UInt8](repeating: 0, count: isIPv6 ? 16 : 4)
      let text = isIPv6 ? String(host.dropFirst().dropLast()) : host
      return inet_pton(isIPv6 ? AF_INET6 : AF_INET, text, &bytes) == 1 ? bytes : nil
    }
  }
#endif
