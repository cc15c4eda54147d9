import ipaddr from 'ipaddr.js';

/** The part of IPv6 that is handed out for the public internet. */
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
/** Networks without IPv4 reach it through this prefix, with the IPv4 address in the last four bytes. */
const TRANSLATED_IPV4 = ipaddr.parseCIDR('64:ff9b::/96');

/** Whether an IP address is on the public internet: not loopback, private, link-local, reserved or a tunnel to those. */
export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.process(address);
  if (parsed.kind() === 'ipv4') return parsed.range() === 'unicast';
  if (parsed.match(TRANSLATED_IPV4)) return isPublicAddress(parsed.toByteArray().slice(-4).join('.'));
  return parsed.range() === 'unicast' && parsed.match(GLOBAL_IPV6);
}

/**
 * Whether a fetch may connect to an address, given the addresses that redirected it there.
 * Once a public server has had a say, the rest of the way is public too.
 */
export function mayConnect(address: string, allowPrivate: boolean, redirectedBy: string[]): boolean {
  return isPublicAddress(address) || (allowPrivate && !redirectedBy.some(isPublicAddress));
}
