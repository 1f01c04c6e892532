package patterns

var agentVariants = []row{}
