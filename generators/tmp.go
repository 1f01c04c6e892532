package generators
func capability() []Generator {return nil}
var completion, gate, toolset, report, memory, score, match, decision = capability, capability, capability, capability, capability, capability, capability, capability
