package patterns

var mcpVariants = []row{}
