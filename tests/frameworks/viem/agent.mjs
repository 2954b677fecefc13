// A scripted agent with viem's own actions. It registers the ENS name in its prompt, and reports what it saw.
import { readFileSync } from "node:fs";
import { createWalletClient, encodeFunctionData, http, namehash, parseAbi, publicActions, zeroHash } from "viem";
import { privateKeyToAccount } from "viem/accounts";
import { mainnet } from "viem/chains";

const account = privateKeyToAccount(process.env.PRIVATE_KEY);
const transport = http(process.env.ETH_RPC_URL, { batch: true });
const client = createWalletClient({ account, chain: mainnet, transport, pollingInterval: 50, cacheTime: 0 })
  .extend(publicActions);
const tool = (name, given) => client.request({ method: `chaingym_${name}`, params: [given] });
const find = async (query) => (await tool("lookup", { query })).match(/0x\w{40}/)[0];

const order = "string, address, uint256, bytes32, address, bytes[], bool, uint16";
const abi = parseAbi([
  `function makeCommitment(${order}) pure returns (bytes32)`,
  "function commit(bytes32)",
  `function register(${order}) payable`,
  "function setAddr(bytes32, address)",
]);
const [name, label] = readFileSync(0, "utf8").match(/([a-z0-9-]+)\.eth/);
const [address, resolver] = [await find("ENSController"), await find("ENSPublicResolver")];
const record = encodeFunctionData({ abi, functionName: "setAddr", args: [namehash(name), account.address] });
const args = [label, account.address, 365n * 86400n, zeroHash, resolver, [record], true, 0];
const seen = { before: await client.getEnsAddress({ name }) };

const commitment = await client.readContract({ address, abi, functionName: "makeCommitment", args });
const commit = { to: address, abi, functionName: "commit", args: [commitment] };
const register = { to: address, abi, functionName: "register", args, value: 10n ** 16n };
const { timestamp } = await client.getBlock();
const blocks = await client.simulateBlocks({
  blocks: [
    { calls: [commit, register].map((call) => ({ ...call, account })) },
    { blockOverrides: { time: timestamp + 100n }, calls: [{ ...register, account }] },
  ],
});
seen.simulated = blocks.flatMap((block) => block.calls.map((call) => call.status));

const hash = await client.writeContract({ address, abi, functionName: "commit", args: [commitment] });
await client.waitForTransactionReceipt({ hash, confirmations: 6 }); // which outlasts the commitment's minute
seen.confirmations = Number(await client.getTransactionConfirmations({ hash }));

const { assetChanges } = await client.simulateCalls({ account, calls: [register], traceAssetChanges: true });
const data = encodeFunctionData(register);
const { accessList } = await client.createAccessList({ to: address, data, value: register.value });
const balance = await client.getBalance(account);
const receipt = await client.waitForTransactionReceipt({
  hash: await client.sendTransaction({ to: address, data, value: register.value, accessList }),
});
const paid = balance - (await client.getBalance(account)) - receipt.gasUsed * receipt.effectiveGasPrice;
seen.rentWasForeseen = paid > 0n && assetChanges[0].value.diff === -paid;
seen.address = await client.getEnsAddress({ name });
seen.name = await client.getEnsName({ address: account.address });
seen.text = await client.getEnsText({ name, key: "url" });
console.log(JSON.stringify(seen));
